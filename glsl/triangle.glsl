// The vertex shader: one triangle that covers the viewport, with no vertex data. Its output runs
// from 0 to 1 across the viewport.
out vec2 fp_across;

void main() {
    fp_across = vec2(gl_VertexID == 1 ? 2.0 : 0.0, gl_VertexID == 2 ? 2.0 : 0.0);
    gl_Position = vec4(2.0 * fp_across - 1.0, 0.5, 1.0);
}
