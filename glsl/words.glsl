// A group of four elements as memory has it: in little-endian words of 32 bits.

uvec4 code_to_bits(Values codes) { return uvec4(ivec4(codes)); }

uvec4 words_of_32(uvec4 bits) { return bits; }
uvec2 words_of_16(uvec4 bits) { return (bits.xz & 0xffffu) | (bits.yw << 16); }

uint words_of_8(uvec4 bits) {
    return (bits.x & 0xffu) | ((bits.y & 0xffu) << 8) | ((bits.z & 0xffu) << 16) | (bits.w << 24);
}

vec4 f32_in(uvec4 words) { return uintBitsToFloat(words); }
ivec4 i32_in(uvec4 words) { return ivec4(words); }
vec4 f16_in(uvec2 words) { return vec4(unpackHalf2x16(words.x), unpackHalf2x16(words.y)); }
vec4 u16_in(uvec2 words) { return vec4((words.xxyy >> uvec4(0, 16, 0, 16)) & 0xffffu); }
vec4 i16_in(uvec2 words) { return vec4(ivec4(words.xxyy << uvec4(16, 0, 16, 0)) >> 16); }
vec4 u8_in(uint word) { return vec4((uvec4(word) >> uvec4(0, 8, 16, 24)) & 0xffu); }

vec4 i8_in(uint word) { return vec4(ivec4(uvec4(word) << uvec4(24, 16, 8, 0)) >> 24); }
