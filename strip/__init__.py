"""Takes contracts out of the release package (`remove`), and proves that they are gone (`gate`)."""
