"""A bar chart of time ratios, on a logarithmic scale, as SVG."""

import html
import math

ROW = 15
LABELS = 190
PIXELS_PER_DOUBLING = 62
TICKS = [1 / 64, 1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1, 2]


def x_of(ratio: float) -> float:
    return LABELS + PIXELS_PER_DOUBLING * math.log2(min(max(ratio, TICKS[0]), TICKS[-1]) / TICKS[0])


def text(x: float, y: float, anchor: str, content: str) -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{html.escape(content)}</text>'


def draw(ratios: dict[str, float]) -> str:
    top, bottom = 44, 44 + ROW * len(ratios)
    width = x_of(TICKS[-1]) + 50
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + 10}" '
             'font-family="sans-serif" font-size="11">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(width / 2, 16, "middle", "Juliet's time over Julia's: bars to the left are faster")]
    for tick in TICKS:
        colour = "#444" if tick == 1 else "#ddd"
        parts += [f'<path d="M{x_of(tick):.0f} {top - 4}V{bottom}" stroke="{colour}"/>',
                  text(x_of(tick), top - 8, "middle", f"{tick:g}" if tick >= 1 else f"1/{1 / tick:g}")]
    for row, (name, ratio) in enumerate(ratios.items()):
        y = top + ROW * row
        left, right = sorted((x_of(ratio), x_of(1)))
        colour = "#2b7a5b" if ratio <= 1 else "#c0503c"
        parts += [text(LABELS - 8, y + 11, "end", name),
                  f'<rect x="{left:.0f}" y="{y + 2}" width="{right - left:.0f}" height="{ROW - 4}" fill="{colour}"/>',
                  text(right + 4, y + 11, "start", f"{ratio:.2g}" if ratio < 0.1 else f"{ratio:.2f}")]
    return "\n".join([*parts, "</svg>\n"])
