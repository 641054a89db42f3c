"""The class report: one page from which an instructor plans the next lecture."""
