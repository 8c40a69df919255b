"""HTML: the web edition of a course, and pages of results. No page needs the network."""
