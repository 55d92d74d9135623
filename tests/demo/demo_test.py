"""demo_test.py FRAGPOOL: runs the executable on files as NumPy, cameras and editors save them."""
import contextlib
import io
import os
import resource
import signal
import struct
import subprocess
import sys
import tempfile
import time
import unittest
import zlib
from pathlib import Path

import numpy as np
from PIL import Image, ImageCms, ImageOps, PngImagePlugin

FRAGPOOL = Path(sys.argv.pop(1)).resolve()
RANDOM = np.random.default_rng(1)
ADAM7 = [
    (0, 0, 8, 8),
    (0, 4, 8, 8),
    (4, 0, 8, 4),
    (0, 2, 4, 4),
    (2, 0, 4, 2),
    (0, 1, 2, 2),
    (1, 0, 2, 1),
]


def png(pixels, interlaced=False, claimed=None):
    """Pillow writes neither interlaced nor 16-bit colour PNGs."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    height, width = claimed or pixels.shape[:2]
    colour = {1: 0, 2: 4, 3: 2, 4: 6}[pixels.shape[2]]
    header = struct.pack(">IIBBBBB", width, height, 8 * pixels.itemsize, colour, 0, 0, interlaced)
    big_endian = pixels.astype(pixels.dtype.newbyteorder(">"))
    passes = [big_endian[y::dy, x::dx] for y, x, dy, dx in ADAM7] if interlaced else [big_endian]
    rows = b"".join(b"\0" + row.tobytes() for part in passes for row in part if row.size)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(rows))
        + chunk(b"IEND", b"")
    )


def jpeg(pixels, claimed=None):
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "JPEG")
    size = pixels.shape[:2]
    frame = b"\xff\xc0\0\x11\x08"
    return stream.getvalue().replace(
        frame + struct.pack(">HH", *size), frame + struct.pack(">HH", *(claimed or size))
    )


def noise(shape, dtype=np.uint8):
    return RANDOM.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


class Demo(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        os.chdir(folder.name)
        np.save("x.npy", np.arange(16, dtype=np.float32).reshape(4, 4))

    def call(self, line, *more, status=0, **options):
        done = subprocess.run(
            [FRAGPOOL, *line.split(), *more], capture_output=True, text=True, **options
        )
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def read(self, file):
        self.call("max --window 1 -o read.npy", file)
        return np.load("read.npy")

    def assert_same(self, got, expected):
        self.assertEqual((got.dtype, got.shape), (expected.dtype, expected.shape))
        np.testing.assert_array_equal(got, expected)

    def assert_refused(self, line, pattern, status=2, **options):
        Path("y.npy").write_text("earlier")
        before = sorted(os.listdir())
        self.assertRegex(self.call(line, status=status, **options).stderr, pattern)
        self.assertEqual((sorted(os.listdir()), Path("y.npy").read_text()), (before, "earlier"))

    def test_a_raw_frame_may_have_odd_sides_and_be_flipped(self):
        luma = noise((3, 5))
        Path("x.yuv").write_bytes(luma.tobytes() + bytes([128] * 12))
        for name in "nv12", "i420":
            self.call(f"max x.yuv --yuv {name} --raw 3,5 --yuv-range full --flip --window 1 -o y.npy")
            self.assert_same(np.load("y.npy")[..., 2], luma[::-1])

    def test_a_jpeg_may_lack_its_end_marker_but_no_pixel(self):
        whole = jpeg(noise((24, 40, 3)))
        Path("whole.jpg").write_bytes(whole)
        Path("open.jpg").write_bytes(whole[:-2])
        self.assert_same(self.read("open.jpg"), self.read("whole.jpg"))
        Path("cut.jpg").write_bytes(whole[:-40])
        Image.fromarray(noise((24, 40, 3))).save("layers.jpg", progressive=True)
        Path("layers.jpg").write_bytes(Path("layers.jpg").read_bytes()[:-2])
        for file in "cut.jpg", "layers.jpg":
            self.assert_refused(f"max {file} --window 1 -o y.npy", "cut short")

    def test_labels_are_neither_blended_nor_stretched(self):
        labels = Image.fromarray(np.array([[0, 9]], np.uint8)).convert("P")
        labels.save("labels.png")
        self.call("warp labels.png --palette indices --size 1,4 -o y.npy")
        self.assertEqual(np.load("y.npy").ravel().tolist(), [0, 0, 9, 9])
        self.assert_refused("warp labels.png --palette indices --size 1 --samples 2", "nearest")
        Image.fromarray(np.array([[False, True, True]])).save("bit.png")
        self.call("locate bit.png --labels 2 -o y.npy")
        self.assertEqual(np.load("y.npy")[0, :, 0].tolist(), [1, 2])

    def test_a_palette_picture_is_gathered_by_its_indices_and_never_filtered(self):
        Image.fromarray(np.array([[0, 9, 1]], np.uint8)).convert("P").save("labels.png")
        np.save("colours.npy", np.array([[1, 2], [2**31 - 1, 4]], np.int64))
        self.call("gather colours.npy --at labels.png --fill=-5 -o y.npy")
        self.assert_same(np.load("y.npy"), np.array([[[1, 2], [-5, -5], [2**31 - 1, 4]]], np.int32))
        self.assert_refused("warp labels.png --palette indices --size 1 --antialias cubic", "nearest")

    def test_a_picture_and_its_mask_are_joined_and_converted(self):
        pixels = noise((4, 6, 4))
        Image.fromarray(pixels[..., :3]).save("photo.png")
        np.save("mask.npy", pixels[..., 3])
        self.call("concat photo.png mask.npy -o both.png")
        self.call("convert both.png --flip --offset 1 --out-dtype f32 --out-layout chw -o y.npy")
        self.assert_same(np.load("y.npy"), pixels[::-1].transpose(2, 0, 1) + np.float32(1))
        np.save("wide.npy", np.full((4, 6), 2**31))
        self.assert_refused("concat wide.npy wide.npy -o y.npy", "wide.npy.*i32 cannot")
        self.assert_refused("concat photo.png -o y.npy", "required")

    def test_a_picture_becomes_a_frame(self):
        Image.new("RGB", (4, 2), (255, 0, 0)).save("red.png")
        self.call("convert red.png --out-yuv nv21 --yuv-range full -o y.npy")
        self.assert_same(np.load("y.npy"), np.array([[76] * 4, [76] * 4, [255, 85] * 2], np.uint8))
        self.assert_refused("warp red.png --size 3 --out-yuv nv12 -o y.npy", "even")
        self.assert_refused("convert red.png --yuv-range full -o y.npy", "--yuv-range")

    def test_explain_has_its_glsl_only_on_request(self):
        self.assertNotIn("#version", self.call("max --explain x.npy --window 2").stdout)
        self.assert_refused("max x.npy --window 2 --explain=all", "glsl")

    def test_alpha_counts_only_where_it_was_meant_to(self):
        mask = np.full((4, 4, 4), 255, np.uint8)
        mask[1:, :, :3] = 0
        for alpha, mean in (128, 1.5), (0, 8):
            mask[0, 0, 3] = alpha
            Image.fromarray(mask).save("mask.png")
            self.call("avg x.npy --global --mask mask.png -o y.npy")
            self.assertEqual(np.load("y.npy").item(), mean)
        self.assert_refused("summary mask.png --global --of max,avg", "--no-alpha")
        for way in "--of avg --no-alpha", "--of avg --channels 0", "--of max":
            self.call(f"summary mask.png --global {way}")

    def test_holes_do_not_excuse_what_f32_would_lose(self):
        times = 1_700_000_000 + np.arange(8).reshape(2, 4)
        times[0, 0] = 0
        np.save("times.npy", times)
        np.save("known.npy", times > 0)
        for holes in "--skip 0", "--mask known.npy":
            self.assert_refused(f"std times.npy --global {holes}", "--narrow")
        self.assert_refused("median times.npy --global", "--narrow")
        np.save("depth.npy", np.array([2**32 - 1, 7], np.uint32))
        self.call(f"median depth.npy --global --skip {2**32 - 1} -o y.npy")
        self.assertEqual(np.load("y.npy").item(), 7)
        self.assert_refused("histogram times.npy --global --range 0,16777217", "16777216")

    def test_what_would_be_a_guess_is_refused(self):
        np.save("maps.npy", noise((1, 17, 8, 48)))
        self.assert_refused("locate maps.npy", "--layout nchw")
        np.save("crowd.npy", np.tile(np.float32([0, 0, 1, 1, 1]), (1, 4097, 1)))
        self.assert_refused("detect crowd.npy --layout nwc --top 2", "--threshold.*--candidates")
        np.save("bytes.npy", noise((4, 4)))
        Path("body.glsl").write_text("void kernel() {}")
        self.assert_refused("program body.glsl --in a=bytes.npy --in b=x.npy --out y", "NAME:DTYPE")

    def test_npy_as_numpy_saves_it(self):
        values = RANDOM.integers(0, 100, (2, 3, 4, 5))
        for dtype, result, order, version in [
            (">f4", "f4", "F", 1),
            (">f2", "f2", "C", 2),
            (">i2", "i2", "F", 3),
            ("f8", "f4", "C", 1),
            ("u8", "f4", "C", 1),
            ("?", "u1", "F", 1),
        ]:
            with self.subTest(dtype), open("Ünï code.NPY", "wb", buffering=0) as file:
                saved = values.astype(dtype, order)
                np.lib.format.write_array(file, saved, (version, 0))
                self.assert_same(self.read(file.name), saved.astype(result))

    def test_a_mask_may_be_a_picture_and_is_cropped_with_the_input(self):
        Image.fromarray(np.eye(4, dtype=bool)).save("eye.png")
        np.save("eye.npy", np.eye(4))
        np.save("batch.npy", np.load("x.npy").reshape(1, 4, 4, 1))
        for line in "x.npy --mask eye.png", "batch.npy --mask eye.png", "x.npy --mask eye.npy":
            with self.subTest(line):
                self.call(f"sum {line} --global --crop 1:4,0:3 -o y.npy")
                self.assertEqual(np.load("y.npy").item(), 5 + 10)
        np.save("large.npy", np.ones((5, 5)))
        self.assert_refused("sum x.npy --mask large.npy --global --crop 0:2,0:2", "--mask needs")

    def test_a_raw_frame_is_turned_into_a_planar_letterbox(self):
        luma = noise((4, 6))
        Path("frame.yuv").write_bytes(luma.tobytes() + bytes([128] * 12))
        line = "warp frame.yuv --yuv nv21 --yuv-range full --turn 270 --mirror --channels 1:3"
        line += " --size 6 --fit contain --fill 9 --out-layout chw -o y.npy --raw"
        self.call(line, "4,6")
        square = np.pad(np.rot90(luma)[:, ::-1], ((0, 0), (1, 1)), constant_values=9)
        self.assert_same(np.load("y.npy"), np.stack([square, square]))
        self.assert_refused(f"{line} 4,8", "36 bytes, but .* has 48")
        self.assert_refused(f"{line} 3,8", "36 bytes, but .* has 40")

    def test_answers_from_files(self):
        labels = Image.fromarray(np.uint8([[0, 2, 2], [0, 0, 2]]), "P")
        labels.putpalette([9, 9, 9] * 3)
        labels.save("labels.png")
        self.call("locate labels.png --labels 3 -o y.npy")
        self.assertEqual(np.load("y.npy")[0, :, 0].tolist(), [3, 0, 3])
        np.save("stamps.npy", np.int64([[2**24 - 1, 2**24, 2**24 + 1]]))
        self.call("histogram stamps.npy --global --bins 2 --range 16777214,16777216 -o y.npy")
        self.assert_same(np.load("y.npy"), np.int32([[[0, 2]]]))
        np.save("boxes.npy", [[0, 0, 2, 1]])
        self.call("summary x.npy --of max,sum --boxes boxes.npy --box-scale 2 --size 1 -o y.npy")
        self.assertEqual(np.load("y.npy").ravel().tolist(), [7, 28])
        self.assert_refused("detect x.npy --top 1", "--layout nwc or ncw")

    def test_a_program_and_a_reduction_from_files(self):
        body = "// Café\r\nvoid kernel() {\r\n  y_write(x_texel(out_at, 0) * gain.y);\r\n}"
        Path("body.glsl").write_bytes(body.encode("utf-8-sig"))
        line = "program body.glsl --in x=x.npy --out y:u8=y.npy --shape 2,3"
        self.call(line, "--uniform", "vec2:gain=0,2")
        self.assert_same(np.load("y.npy"), np.uint8([[0, 2, 4], [8, 10, 12]]))
        self.assert_refused(line, "^fragpool: body.glsl: line 3: ")
        self.assert_refused(line + " --uniform vec2:gain=2", "--uniform 'vec2:gain=2' is not")
        Path("product.glsl").write_text(
            """vec4 neutral() { return vec4(1.0); }
            vec4 load(vec4 x) { return x + 1.0; }
            vec4 combine(vec4 a, vec4 b) { return a * b; }
            vec4 finish(vec4 combined, vec4 count) { return combined; }"""
        )
        self.call("custom x.npy --glsl product.glsl --crop 0:1,0:4 --global -o y.npy")
        self.assertEqual(np.load("y.npy").item(), 24)
        Path("product.glsl").write_text(Path("product.glsl").read_text().replace("+ 1.0", "+ by"))
        line = "custom x.npy --glsl product.glsl --crop 0:1,0:2 --global --uniform float:by=3"
        self.assertIn("[[12]]", self.call(line).stdout)

    def test_every_command_can_be_repeated(self):
        np.save("none.npy", np.zeros((0, 2, 2, 1), np.float32))
        Path("body.glsl").write_text("void kernel() { y_write(x_texel(out_at, 0)); }")
        for line in [
            "max x.npy --window 2 -o y.npy --indices i.npy",
            "unpool y.npy --at i.npy --window 2 --size 4,4",
            "avg x.npy --window 2 --grad y.npy",
            "avg x.npy --window 1 --crop 1:3,1:3",
            "avg none.npy --window 2",
            "peaks x.npy --window 3 --top 2",
            "peaks x.npy --window 3 --top 2 --points p.npy",
            "program body.glsl --in x=x.npy --out y",
        ]:
            self.assertIn("median of 2 runs", self.call(line + " --repeat 2").stdout)

    def test_each_command_groups_its_help_and_has_an_example_that_runs(self):
        Image.fromarray(noise((24, 32, 3))).save("photo.jpg")
        Path("mask.png").write_bytes(png(noise((24, 32, 1))))
        Path("depth.png").write_bytes(png(noise((24, 32, 1), np.uint16)))
        Path("frame.yuv").write_bytes(bytes(720 * 640))
        for name, shape in {"sound": 960, "heat": (56, 56), "yolo": (1, 6, 20)}.items():
            np.save(name, RANDOM.random(shape, np.float32))
        np.save("palette.npy", noise((256, 3)))
        self.call("max heat.npy --window 2 -o values.npy --indices indices.npy")
        Path("invert.glsl").write_text("void kernel() { y_write(255.0 - x_texel(out_at, 0)); }")
        Path("product.glsl").write_text(
            "vec4 neutral() { return vec4(1); } vec4 load(vec4 x) { return x; }"
            "vec4 combine(vec4 a, vec4 b) { return a * b; }"
            "vec4 finish(vec4 all, vec4 count) { return all; }"
        )
        lines = self.call("--help").stdout.split("Examples:")[1].split("\n\n")[0]
        examples = [line.removeprefix("  fragpool ") for line in lines.splitlines()[1:]]
        self.assertEqual(len(examples), 24)
        for example in examples:
            own_help = self.call(example.split()[0] + " --help").stdout
            self.assertIn(example, own_help)
            self.assertIn("The GPU:", own_help)
            if not example.startswith("info"):
                self.call(example)

    def test_another_format_is_refused_with_those_that_would_do(self):
        np.savez("a.npz", x=np.zeros(3))
        for name in "a.webp", "a.tiff":
            Image.fromarray(noise((4, 4, 3))).save(name)
        for name in "a.npz", "a.webp", "a.tiff":
            message = self.call(f"max {name} --window 2", status=2).stderr
            self.assertRegex(message, "PNG.*JPEG.*npy")

    def test_a_tuned_call_gives_the_same_result(self):
        for line in ["max x.npy --filter 3", "histogram x.npy --global --range=0,16 --bins 4"]:
            plain = self.call(line + " --dispatch fragment").stdout
            self.assertEqual(self.call(line + " --dispatch auto --tune").stdout, plain)

    def test_a_filter_is_three_options(self):
        long = self.call("avg x.npy --window 3,1 --stride 1 --pad same").stdout
        self.assertEqual(self.call("avg x.npy --filter 3,1").stdout, long)
        self.assert_refused("avg x.npy --filter 3 --stride 2", "excludes")

    def test_a_command_lists_only_the_options_that_it_takes(self):
        self.assertIn("--percent", self.call("percentile --help").stdout)
        self.assertNotIn("--percent", self.call("max --help").stdout)

    def test_boxes_of_any_dtype(self):
        for dtype in "f8", "i8", "u1", ">f2":
            with self.subTest(dtype):
                np.save("boxes.npy", np.array([[0, 0, 2, 1], [1, 2, 3, 4]], dtype, order="F"))
                self.call("sum x.npy --boxes boxes.npy --size 1 -o y.npy")
                self.assert_same(np.load("y.npy"), np.float32([1, 46]).reshape(2, 1, 1, 1))

    def test_wide_dtypes_get_a_note(self):
        np.save("wide.npy", np.ones((2, 2), np.int32))
        self.assertIn("i32, which is computed as f32", self.call("max wide.npy --global").stderr)

    def test_png_of_every_depth_goes_in_and_out(self):
        for channels in 1, 2, 3, 4:
            for dtype in np.uint8, np.uint16:
                with self.subTest((channels, dtype)):
                    pixels = noise((9, 11, channels), dtype)
                    Path("in [1].PNG").write_bytes(png(pixels, interlaced=channels % 2))
                    self.call("max --window 1", "in [1].PNG", "-o", "été out.PNG")
                    self.assert_same(self.read("été out.PNG"), pixels)

    def test_palette_and_one_bit_png(self):
        palette = Image.fromarray(noise((8, 8, 3))).quantize(16)
        palette.save("palette.png", transparency=3)
        self.assert_same(
            self.read("palette.png"), np.asarray(Image.open("palette.png").convert("RGBA"))
        )
        bits = noise((5, 13)) > 127
        Image.fromarray(bits).save("bits.png")
        self.assert_same(self.read("bits.png"), bits[..., None] * np.uint8(255))

    def test_jpeg_comes_out_upright(self):
        for orientation in range(1, 9):
            with self.subTest(orientation):
                exif = Image.Exif()
                exif[0x0112] = orientation
                image = Image.fromarray(noise((16, 24, 3))).convert(
                    "L" if orientation % 3 == 0 else "RGB"
                )
                image.save("IMG.JPG", exif=exif, progressive=orientation % 2)
                upright = np.atleast_3d(ImageOps.exif_transpose(Image.open("IMG.JPG")))
                self.assert_same(self.read("IMG.JPG"), upright)

    def test_jpeg_output(self):
        np.save("grey.npy", np.full((16, 32), 77, np.uint8))
        self.call("avg grey.npy --window 2 -o out.jpeg")
        self.assert_same(np.asarray(Image.open("out.jpeg")), np.full((8, 16), 77, np.uint8))

    def test_indices_unpool_and_gradient(self):
        self.call("max x.npy --window 2 -o y.npy --indices i.npy")
        self.assert_same(np.load("i.npy"), np.array([[5, 7], [13, 15]], np.int32))
        np.save("i.npy", np.load("i.npy").astype(np.int64))
        self.call("unpool y.npy --at i.npy --size 4,4 --window 2 -o z.npy")
        self.call("max x.npy --window 2 --grad y.npy -o dx.npy")
        expected = np.load("x.npy") * np.tile(np.float32([[0, 0], [0, 1]]), (2, 2))
        self.assert_same(np.load("z.npy"), expected)
        self.assert_same(np.load("dx.npy"), expected)

    def test_printing(self):
        printed = self.call("avg x.npy --window 2 --explain=glsl --repeat 3").stdout
        for words in (
            "plan: direct",
            "#version 3",
            "median of 3 runs",
            "[[2.5, 4.5],\n [10.5, 12.5]]",
        ):
            self.assertIn(words, printed)
        np.save("long.npy", np.arange(2000, dtype=np.int16)[None])
        self.assertIn(
            "[[0, 1, 2, ..., 1997, 1998, 1999]]", self.call("max long.npy --window 1").stdout
        )
        info = self.call("info --quirk unwritten-outputs=on --quirk dirty-uniforms=off").stdout
        self.assertIn("self-test, f16 rounding: passed", info)
        self.assertIn("quirk unwritten-outputs", info)
        self.assertNotIn("quirk dirty-uniforms", info)
        self.assertRegex(self.call("--version").stdout, r"^fragpool \d+\.\d+\.\d+\n$")
        self.assertIn("Examples:", self.call("--help").stdout)

    def test_bad_arguments(self):
        for line, words in [
            ("mode x.npy", "'mode' is not a command"),
            ("max x.npy --global --crop 1,2", "--crop '1,2' is not a range"),
            ("max x.npy --size 1 --boxes x.npy --index image --indices i.npy", "--index plane"),
            ("max x.npy --global --weights x.npy", "^fragpool: --weights needs avg"),
            ("avg x.npy --global --mask x.npy --alpha", "--mask excludes --alpha"),
            ("max x.npy --window 2 --count-pad", "--count-pad conflicts with max"),
            ("max x.npy --window 2 --pad same --round ceil", "--round ceil conflicts with --pad same"),
            ("info --quirk slow=on", "--quirk 'slow' is not one of"),
            ("peaks x.npy --window 1 --top 0x10", "--top '0x10' is not a whole number"),
            ("max x.npy --window 2x2 -o y.npy", "--window '2x2'"),
            ("max x.npy --window 2 --layout nchw -o y.npy", "x.npy"),
            ("max x.npy --window 2 -o y.npy --indices ./y.npy", "both"),
            ("max x.npy --window 2 -o y.npy --indices i.png", "i32: write .npy"),
            ("max x.npy --window 2 -o y.png", "f32: write .npy"),
            ("max x.npy --window 2 -o y.txt", "must end in"),
            ("max x.npy --window 2 -o nowhere/y.npy", "folder does not exist"),
            ("max x.npy --window 2 --grad x.npy -o y.npy", r"needs f32 of shape \[2,2\]"),
        ]:
            with self.subTest(line):
                self.assert_refused(line, words)

    def test_bad_files(self):
        whole = Path("x.npy").read_bytes()
        dot = noise((1, 1, 1))
        for name, contents, words in [
            ("short.npy", whole[:-1], "cut short"),
            (
                "huge.npy",
                whole.replace(b"(4, 4), }         ", b"(99999, 99999), } "),
                "over the limit",
            ),
            ("header.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff", "more than the file"),
            ("text.npy", b"1,2,3\n4,5,6\n", "not a .npy"),
            ("text.png", b"1,2,3\n4,5,6\n", "not a PNG or a JPEG"),
            ("short.png", png(noise((64, 64, 3)))[:6000], "cut short"),
            ("short.jpg", jpeg(noise((64, 64, 3)))[:1500], "cut short"),
            ("claims.png", png(dot, claimed=(40000, 40000)), "more than the file can hold"),
            (
                "claims.jpg",
                jpeg(noise((400, 400, 3)), claimed=(25000, 25000)),
                "cut short",
            ),
            ("huge.png", png(dot, claimed=(50000, 50000)), "over the limit"),
        ]:
            with self.subTest(name):
                Path(name).write_bytes(contents)
                self.assert_refused(
                    f"max {name} --global -o y.npy", f"^fragpool: {name}: .*{words}.*\n$"
                )
        self.assert_refused("max absent.npy --global -o y.npy", "absent.npy: No such file")

    def test_damage_in_the_last_rows_is_not_painted_over(self):
        pixels = noise((10, 40, 3))
        flipped = bytearray(png(pixels))
        flipped[-40] ^= 4
        for name, contents in [
            ("flipped.png", flipped),
            ("cut.png", png(pixels)[:-30]),
            ("cut.jpg", jpeg(pixels)[:-30]),
            ("tall.jpg", jpeg(pixels, claimed=(40, 40))),
            ("stray.jpg", jpeg(pixels)[:-30].replace(b"\xff\xda", b"\0\0\xff\xda") + b"\xff\xd9"),
        ]:
            with self.subTest(name):
                Path(name).write_bytes(contents)
                self.assert_refused(f"max {name} --global -o y.npy", "cut short or damaged")

    def test_jpeg_with_a_cameras_quirks_reads_like_a_clean_one(self):
        clean = jpeg(noise((16, 24, 3)))
        scan = clean.index(b"\xff\xda")
        for name, contents in [
            ("stray bytes.jpg", clean[:scan] + bytes(3) + clean[scan:]),
            ("odd scan header.jpg", clean[: scan + 12] + b"\0" + clean[scan + 13 :]),
            ("motion photo.jpg", clean + b"ftypmp42" * 100),
        ]:
            with self.subTest(name):
                Path(name).write_bytes(contents)
                self.assert_same(self.read(name), np.asarray(Image.open(io.BytesIO(clean))))

    def test_a_jpeg_that_is_only_unsupported_is_not_called_damaged(self):
        Path("deep.jpg").write_bytes(jpeg(noise((8, 8, 3))).replace(b"\xc0\0\x11\x08", b"\xc1\0\x11\x0c"))
        self.assert_refused("max deep.jpg --global -o y.npy", "not supported: save it with 8 bits")

    def test_a_png_is_turned_by_its_exif_and_inks_become_rgb(self):
        exif = Image.Exif()
        exif[0x0112] = 6
        pixels = noise((4, 6, 3))
        Image.fromarray(pixels).save("turned.png", exif=exif)
        self.assert_same(self.read("turned.png"), np.rot90(pixels, -1))
        Image.fromarray(noise((8, 8, 4)), "CMYK").save("inks.jpg")
        expected = np.asarray(Image.open("inks.jpg").convert("RGB"))
        np.testing.assert_allclose(self.read("inks.jpg").astype(int), expected, atol=1)

    def test_a_large_photo_needs_no_temporary_file(self):
        Image.new("RGB", (6000, 6000), (9, 9, 9)).save("large.jpg")
        nowhere = {**os.environ, "TMPDIR": "/nowhere"}
        self.assertIn("[9, 9, 9]", self.call("max large.jpg --crop 0:2,0:2 --global", env=nowhere).stdout)

    def test_alpha_weighs_an_average(self):
        Image.fromarray(np.uint8([[[200, 0, 0, 255], [0, 200, 0, 0]]])).save("cut.png")
        self.assertIn("[200, 0, 0, 128]", self.call("avg cut.png --global").stdout)
        self.assertIn("[100, 100, 0, 128]", self.call("avg cut.png --global --no-alpha").stdout)
        for conflict in "--size 1 --sampling bilinear", "--global --mask cut.png":
            self.assert_refused(f"avg cut.png {conflict} -o y.npy", "--no-alpha")

    def test_a_picture_masks_by_its_alpha_or_its_brightest_colour(self):
        np.save("row.npy", np.float32([[[1, 1, 1], [5, 5, 5]]]))
        for pixels in [[9, 9, 9, 0], [0, 0, 0, 1]], [[0, 0, 0, 255], [7, 0, 0, 255]]:
            Image.fromarray(np.uint8([pixels])).save("mask.png")
            self.assertIn("[5, 5, 5]", self.call("avg row.npy --global --mask mask.png").stdout)

    def test_a_palette_of_labels(self):
        labels = Image.fromarray(np.uint8([[0, 3, 2]]), "P")
        labels.putpalette(range(12))
        labels.save("labels.png")
        self.assertIn("[[[0],\n  [3],\n  [2]]]", self.call("max labels.png --window 1 --palette indices").stdout)

    def test_a_picture_keeps_its_colours_and_nothing_else(self):
        profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
        exif = Image.Exif()
        exif[0x010F] = "Maker"
        photo = Image.fromarray(noise((8, 8, 3)))
        for source in "in.png", "in.jpg":
            photo.save(source, icc_profile=profile, exif=exif)
            for target in "out.png", "out.jpg":
                self.call(f"avg {source} --window 2 -o {target}")
                self.assertEqual(Image.open(target).info["icc_profile"], profile)
                self.assertEqual(len(Image.open(target).getexif()), 0)
        self.call("avg in.png --axes 2 -o grey.png")
        self.assertNotIn("icc_profile", Image.open("grey.png").info)

        linear = PngImagePlugin.PngInfo()
        linear.add(b"gAMA", struct.pack(">I", 100000))
        Image.new("RGB", (8, 8), (55, 55, 55)).save("linear.png", pnginfo=linear)
        self.call("avg linear.png --window 2 -o out.png")
        self.assertEqual(Image.open("out.png").info["gamma"], 1)
        self.call("avg linear.png --window 2 -o out.jpg")
        out = Image.open("out.jpg")
        shown = ImageCms.profileToProfile(out, io.BytesIO(out.info["icc_profile"]), io.BytesIO(profile))
        self.assertEqual(shown.getpixel((0, 0)), (128, 128, 128))

    def test_wide_numbers_stay_apart_or_are_refused(self):
        np.save("ids.npy", np.uint64([2**24, 2**24 + 1]))
        self.call("max ids.npy --global -o y.npy")
        self.assert_same(np.load("y.npy"), np.int32([2**24 + 1]))
        self.assert_refused("max ids.npy --global --scale 2", "--scale conflicts with an i32")
        np.save("times.npy", 1.7e9 + np.arange(3.0))
        self.assert_refused("std times.npy --global", "1700000001, which f32 .* --narrow")
        self.assertIn("[0]", self.call("std times.npy --global --narrow").stdout)
        np.save("flags.npy", [True, False, False, False])
        self.assertIn("[0.25]", self.call("avg flags.npy --global").stdout)
        np.save("faint.npy", 1e-300 * np.eye(4))
        self.assertIn("[[30]]", self.call("sum x.npy --global --mask faint.npy").stdout)

    def test_what_looks_like_a_mistake_is_refused(self):
        np.save("planes.npy", noise((1, 3, 32, 32)))
        self.assert_refused("max planes.npy --global", "pass --layout nchw, or nhwc")
        np.save("found.npy", np.float32([[1, 1, 3, 3, 0.9]]))
        self.assert_refused("max x.npy --size 1 --boxes found.npy", "every box is empty")

    def test_an_output_keeps_who_may_read_it(self):
        Path("y.npy").touch()
        os.chmod("y.npy", 0o640)
        if os.geteuid() == 0:
            os.chown("y.npy", 12345, 54321)
        access = lambda status: (status.st_uid, status.st_gid, status.st_mode)
        before = access(os.stat("y.npy"))
        with subprocess.Popen([FRAGPOOL, *"max x.npy --size 2000 -o y.npy".split()]) as process:
            while process.poll() is None:
                for staged in Path().glob(".fragpool-*"):
                    with contextlib.suppress(FileNotFoundError):
                        status = staged.stat()
                        self.assertTrue(access(status) == before or status.st_mode & 0o777 == 0)
                time.sleep(0.0005)
        self.assertEqual((access(os.stat("y.npy")), np.load("y.npy").size), (before, 2000**2))
        Path("kept.npy").touch(0o444)
        self.assert_refused("max x.npy --global -o kept.npy", "kept.npy: it is write-protected")

    def test_a_reader_that_leaves_costs_no_output(self):
        reader, writer = os.pipe()
        os.close(reader)
        subprocess.run([FRAGPOOL, *"max x.npy --global --explain -o y.npy".split()], stdout=writer, check=True)
        os.close(writer)
        self.assertEqual(np.load("y.npy").item(), 15)

    def test_a_full_disk_leaves_the_old_file(self):
        limit = 4 << 20
        self.assert_refused(
            "avg x.npy --size 1100 -o y.npy",
            "y.npy: File too large",
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        )

    def test_an_empty_name_is_refused(self):
        self.assertIn("name is empty", self.call("max x.npy --global -o", "", status=2).stderr)

    def test_numbers_are_decimal(self):
        self.call("peaks x.npy --window 1 --top 010 --max-texture-size 064 -o y.npy")
        self.assertEqual(np.load("y.npy").shape, (1, 10))

    def test_a_signal_stays_a_signal_and_whole_numbers_stay_exact(self):
        np.save("signal.npy", np.int64([2**31 - 1, 2**31 - 2, -3, -4]))
        self.call("max signal.npy --window 2 --out-dtype i32 -o y.npy")
        self.assert_same(np.load("y.npy"), np.int32([2**31 - 1, -3]))
        np.save("signal.npy", np.int64([2**31]))
        self.assert_refused("max signal.npy --global --out-dtype i32", "2147483648, which i32")

    def test_a_dangling_link_is_written_through(self):
        os.symlink("result.npy", "link.npy")
        self.call("max x.npy --global -o link.npy")
        self.assertEqual((os.readlink("link.npy"), np.load("result.npy").item()), ("result.npy", 15))

    def test_piped_input(self):
        for contents, printed in [
            (Path("x.npy").read_bytes(), b"[[15]]"),
            (png(np.full((2, 2, 1), 9, np.uint8)), b"[[[9]]]"),
        ]:
            line = [FRAGPOOL, "max", "/dev/stdin", "--global"]
            self.assertIn(printed, subprocess.check_output(line, input=contents))

    def test_an_animated_png_is_its_default_image(self):
        first, second = (Image.fromarray(noise((4, 4, 3))) for _ in range(2))
        first.save("film.png", save_all=True, append_images=[second])
        self.assert_same(self.read("film.png"), np.asarray(first))

    def test_output_that_cannot_be_printed_is_a_failure(self):
        for command in "info", "--help":
            with open("/dev/full", "w") as full:
                done = subprocess.run([FRAGPOOL, command], stdout=full, stderr=subprocess.PIPE)
            self.assertEqual(done.returncode, 1)
            self.assertIn(b"standard output", done.stderr)

    def test_ctrl_c_while_writing_leaves_nothing(self):
        line = [FRAGPOOL, *"max x.npy --size 1500 -o y.npy --indices i.npy".split()]
        with subprocess.Popen(line) as process:
            while len(os.listdir()) == 1 and process.poll() is None:
                time.sleep(0.0005)
            process.send_signal(signal.SIGINT)
        # On a fast disk the signal may come too late, and then both results are there.
        self.assertIn(sorted(os.listdir()), (["x.npy"], ["i.npy", "x.npy", "y.npy"]))

    @unittest.skipIf("ASAN_OPTIONS" in os.environ, "the sanitizer needs a vast address space")
    def test_an_exhausted_heap_is_named(self):
        limit = 3 << 30
        np.lib.format.open_memmap("vast.npy", "w+", np.uint8, (2**31 - 1,))
        self.assert_refused(
            "max vast.npy --global -o y.npy",
            "memory",
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (limit, limit)),
        )

    def test_no_driver_says_what_to_install(self):
        no_vendors = {**os.environ, "__EGL_VENDOR_LIBRARY_FILENAMES": "none"}
        self.assert_refused("max x.npy --global -o y.npy", "apt install", status=1, env=no_vendors)


unittest.main()
