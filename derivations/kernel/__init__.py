"""The trusted core: only code in this package can make a `proved` or `refuted` ruling."""
