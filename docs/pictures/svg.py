"""The little of SVG that the manual's pictures need."""

import base64
import io
from html import escape

import numpy as np
from numpy.typing import NDArray
from PIL import Image

INK, FAINT = "#1c2333", "#6b7487"
COLOURS = ["#2f6fb5", "#d9730d", "#2e8b57", "#9b4dca"]


class Drawing:
    def __init__(self, width: int, height: int) -> None:
        self.parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'font-family="sans-serif" font-size="13" fill="{INK}">',
            '<rect width="100%" height="100%" fill="white"/>',
        ]

    def text(self, x: float, y: float, words: str, anchor: str = "middle", ink: str = INK) -> None:
        self.parts.append(
            f'<text x="{x:g}" y="{y + 4.5:g}" text-anchor="{anchor}" fill="{ink}">'
            f"{escape(words)}</text>"
        )

    def box(
        self, x: float, y: float, width: float, height: float, fill: str, line: str = FAINT
    ) -> None:
        self.parts.append(
            f'<rect x="{x:g}" y="{y:g}" width="{width:g}" height="{height:g}" fill="{fill}" '
            f'stroke="{line}"/>'
        )

    def cell(self, x: float, y: float, words: str, is_pad: bool = False) -> None:
        self.box(x, y, 40, 30, "white" if is_pad else "#e6edf7")
        self.text(x + 20, y + 15, words, ink=FAINT if is_pad else INK)

    def line(self, points: list[tuple[float, float]], ink: str = FAINT) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self.parts.append(f'<polyline points="{path}" fill="none" stroke="{ink}" stroke-width="2"/>')

    def picture(self, x: float, y: float, pixels: NDArray[np.uint8], scale: float = 1) -> None:
        """Of `[H,W,C]`."""
        height, width, channels = pixels.shape
        png = io.BytesIO()
        Image.fromarray(pixels[..., 0] if channels == 1 else pixels).save(png, "PNG", optimize=True)
        self.parts.append(
            f'<image x="{x:g}" y="{y:g}" width="{width * scale:g}" height="{height * scale:g}" '
            'style="image-rendering:pixelated" '
            f'href="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}"/>'
        )

    def finished(self) -> str:
        return "\n".join([*self.parts, "</svg>\n"])
