"""Django's English puts the month first, which readers in Brazil would take for the day."""

SHORT_DATE_FORMAT = "j M Y"
SHORT_DATETIME_FORMAT = "j M Y, H:i"
