# Reads many files at once.
