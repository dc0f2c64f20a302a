"""``report.html``: one file that shows a test's results, and asks the network for nothing."""
