"""What a script calls: `book`, its sheets and their ranges, under the names that xlwings has for them."""
