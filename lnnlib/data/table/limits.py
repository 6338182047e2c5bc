"""How large a file may be. A million rows by 10 full-precision columns is about 200 MB."""

MAX_BYTES = 500_000_000
MAX_LINES = 10_000_000
MAX_COLUMNS = 2_000
MAX_LINE_LENGTH = 1_000_000
MAX_UNPACKED_BYTES = 1_000_000_000
MAX_PACKING_RATIO = 200
MAX_SHEET_CELLS = 30_000_000


def check_limit(amount: int, limit: int, what: str) -> None:
    if amount > limit:
        raise ValueError(f"the file has {amount:,} {what}; the limit is {limit:,}")
