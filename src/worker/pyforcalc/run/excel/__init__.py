"""Python in Excel: the rules that the option `excel` switches on, and the module `excel` that its workbooks import."""
