"""How much one visitor may ask of the playground. A model may add limits of its own."""

MAX_FILE_BYTES = 20 * 1024 * 1024
MAX_SCENE_BYTES = 40 * 1024 * 1024  # Room for the largest table that the file limit lets in.
MAX_UNPACKED_BYTES = 150 * 1024 * 1024  # of a workbook
MAX_TABLE_BYTES = 150 * 1024 * 1024  # of the text in a saved table's cells
MAX_WORKBOOK_CELLS = 5_000_000  # of a sheet, from A1 to the furthest filled cell
MAX_WORKBOOK_MEMORY = 600 * 1024 * 1024  # of the process that loads it
MAX_WORKBOOK_SECONDS = 60
MAX_ROWS = 100_000
MAX_COLUMNS = 200
MAX_CELLS = 10_000_000  # Samples times features, once text columns are one-hot encoded.
MAX_CLASSES = 20
MAX_PROPOSED_LEVELS = 30  # A text column with more is not proposed, though it can be chosen.
MAX_NAME_LENGTH = 200  # of a class or a column, in characters
MAX_GENERATED = 5_000
MAX_EDITABLE = 5_000  # Larger tables can be modelled, but not edited point by point.
MAX_EDITABLE_CELLS = 50_000
MAX_LINK_LENGTH = 7_500  # Proxies refuse a request line of 8 KB.
