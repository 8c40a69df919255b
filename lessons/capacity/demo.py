"""The shortener of the cards, beside one that is ten times as popular."""

from capacity import plan

ROWS = [
    ("Writes a day", "writes_per_day", 0),
    ("Writes a second", "writes_per_second", 2),
    ("Reads a second", "reads_per_second", 2),
    ("Storage, in TB", "storage_tb", 0),
    ("Servers for steady traffic", "steady_servers", 0),
    ("Servers for a day's writes in 1 s", "burst_write_servers", 0),
    ("Servers for a day's reads in 1 s", "burst_read_servers", 0),
]

today, grown = (plan(links, 200, 64_000, 500, 100) for links in (100_000_000, 1_000_000_000))

print("200 reads a write, 64,000 requests a second per server,")
print("500 bytes a link, kept for 100 years\n")
print(f"{'Links a month':<34}{'100 million':>13}{'1 billion':>13}")
for label, field, places in ROWS:
    print(f"{label:<34}" + "".join(f"{float(getattr(each, field)):>13,.{places}f}" for each in (today, grown)))

worst = today.burst_write_servers + today.burst_read_servers
print(f"\nAt 100 million, the worst second needs {worst:,} servers.")
print(f"A limiter lets you plan for nearer {today.steady_servers}.")
