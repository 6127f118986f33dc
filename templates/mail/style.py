"""The palette and type of a mail. static/base.css gives web pages the same colours under the same names."""

NIGHT = "#0e0d10"
PAGE = "#1a181c"
RULE = "#38333a"
INK = "#e9e1d2"
FADED = "#a9a094"
CANDLE = "#dcb46c"
BLOOD = "#a8202c"
BONE = "#f2ead8"

SERIF = "Georgia,serif"
SANS = "Arial,sans-serif"

GRID = 'role="presentation" cellspacing="0" cellpadding="0"'

# Outlook starts the type afresh in every table, so each table states its own.
BODY = f"font:17px/1.55 {SERIF};color:{INK}"
TITLE = f"margin:0 0 20px;padding:0 0 14px;border-bottom:1px solid {RULE};font:28px/1.2 {SERIF};color:{INK}"
HEADING = f"margin:30px 0 12px;font:21px/1.3 {SERIF};color:{CANDLE}"
LABEL = f"font:bold 11px/1.5 {SANS};letter-spacing:1px;text-transform:uppercase;color:{FADED}"
PARAGRAPH = "margin:0 0 16px"
SPARK = f"margin:24px 0;font:italic 21px/1.4 {SERIF};color:{CANDLE}"
QUOTE = f"margin:20px 0;padding:2px 0 2px 16px;border-left:2px solid {CANDLE}"
NOTE = f"margin:0 0 16px;font:13px/1.55 {SANS};color:{FADED}"
SCORES = f"margin:0 0 16px;padding:0 0 14px;border-bottom:1px solid {RULE};font:12px/1.6 {SANS};color:{FADED}"
TABLE = f"margin:0 0 20px;border-collapse:collapse;font:14px/1.4 {SANS};color:{INK}"
ROW = f"border-bottom:1px solid {RULE}"
CELL = "padding:8px 9px 8px 0"
CARDS = f"margin:0 0 12px;font:15px/1.45 {SERIF};color:{INK}"
CARD_INDEX = f"padding:4px 6px;font:bold 15px/15px Times,{SERIF}"
DIE = f"display:inline-block;width:32px;margin:0 0 5px;border-radius:6px;font:bold 18px/32px {SANS};text-align:center"
CHOICE = f"padding:8px 12px 8px 0;font-weight:bold;color:{CANDLE}"
BUTTON = f"display:block;padding:8px;border:1px solid;border-radius:5px;text-decoration:none;color:{CANDLE}"
LINK = f"color:{CANDLE}"

# For a table of many columns, which must still fit a phone.
TIGHT_TABLE = f"{TABLE};font-size:12px"
TIGHT_LABEL = f"font:11px/1.5 {SANS};color:{FADED}"
TIGHT_CELL = "padding:8px 4px 8px 0"
