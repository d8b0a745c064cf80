"""What the editor is told about code while it is typed. None of that code runs, and nor does the script."""
