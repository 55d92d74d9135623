"""Draws the lead over the best peer for each job."""

import math

from targets import Results

PEERS = ["tfjs", "pytorch", "cupy", "opencv", "xnnpack"]
COLOURS = {"automatic": "#3b78b5", "fragment": "#a9c6e3"}
PARITY, DECADE, ROW = 430, 130, 26


def bar(dispatch: str, lead: float, y: int) -> str:
    length = DECADE * math.log10(lead)
    return (
        f'<rect x="{PARITY + min(length, 0):.0f}" y="{y}" width="{abs(length):.0f}" height="10" '
        f'fill="{COLOURS[dispatch]}"/><text x="{PARITY + 4 + max(length, 0):.0f}" y="{y + 9}" '
        f'font-size="10">{lead:.2g}</text>'
    )


def chart(results: Results, title: str) -> str:
    parts: list[str] = []
    for case, entries in results.items():
        peers = [peer for peer in PEERS if peer in entries]
        if peers and all(dispatch in entries for dispatch in COLOURS):
            best = min(peers, key=lambda peer: entries[peer]["ms"])
            y = 48 + ROW * len(parts)
            leads = {name: entries[best]["ms"] / entries[name]["ms"] for name in COLOURS}
            parts.append(
                f'<text x="8" y="{y + 15}">{case} <tspan fill="#666">({best})</tspan></text>'
                + "".join(bar(name, leads[name], y + 11 * i) for i, name in enumerate(COLOURS))
            )
    height = 54 + ROW * len(parts)
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="780" height="{height}" '
            'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>',
            f'<text x="8" y="18" font-weight="bold">Times as fast as the best peer, {title}</text>',
            '<text x="8" y="36">Log scale. Dark: the default. Light: fragment dispatch.</text>',
            f'<path d="M{PARITY} 44V{height - 4}" stroke="#666"/>',
            *parts,
            "</svg>\n",
        ]
    )
