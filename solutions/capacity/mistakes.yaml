adds_a_server:
  feedback: |
    You add a server even when the load fits exactly, or is 0. `math.ceil` rounds up and leaves whole numbers alone.
  edits: |
    - return math.ceil(load / server_rps)
    + return math.floor(load / server_rps) + 1

binary_terabytes:
  feedback: |
    Your storage is in TiB, 2^40 bytes, so it comes out 9% too low. A TB is `10**12` bytes.
  edits: |
    - BYTES_PER_TB = 10**12
    + BYTES_PER_TB = 1024**4

burst_is_average:
  feedback: |
    Your burst servers are sized for an average second. In the burst a whole day's requests come in one second, so
    divide the requests a day by `server_rps`.
  edits: |
    - burst_write_servers=servers(writes_per_day),
    - burst_read_servers=servers(reads_per_day),
    + burst_write_servers=servers(writes_per_second),
    + burst_read_servers=servers(reads_per_second),

drops_a_sliver:
  feedback: |
    A load just over an exact fit gets no extra server, as if it were rounded or trimmed first. Divide the unrounded
    load by `server_rps`, and give that straight to `math.ceil`.
  edits: |
    - return math.ceil(load / server_rps)
    + return math.ceil(round(load / server_rps, 6))

float_servers:
  feedback: |
    Your server counts have the right value but are floats, such as 51.0. `//` on a float gives a float, while
    `math.ceil` gives an `int`.
  edits: |
    - import math

    - return math.ceil(load / server_rps)
    + return -(-load // server_rps)

forgets_the_months:
  feedback: |
    Your storage holds only one month of links for each year. Multiply by the 12 months too.
  edits: |
    - MONTHS_PER_YEAR = 12

    - links = links_per_month * MONTHS_PER_YEAR * years
    + links = links_per_month * years

gigabytes:
  feedback: |
    Your storage is 1,000 times too high, as if it were in GB. A TB is `10**12` bytes.
  edits: |
    - BYTES_PER_TB = 10**12
    + BYTES_PER_TB = 10**9

hour_for_a_day:
  feedback: |
    Your rates a second are 24 times too high, as if a day had 3,600 seconds. It has 24 * 60 * 60.
  edits: |
    - SECONDS_PER_DAY = 86_400
    + SECONDS_PER_DAY = 60 * 60

rounds_down:
  feedback: |
    Your server counts are rounded down, which leaves part of the load with no server. Round up, with `math.ceil`.
  edits: |
    - return math.ceil(load / server_rps)
    + return math.floor(load / server_rps)

rounds_the_rate:
  feedback: |
    You round the writes a second to two places. Return every digit, and leave the rounding to whoever prints it.
  edits: |
    - writes_per_second=writes_per_second,
    + writes_per_second=round(writes_per_second, 2),

rounds_to_nearest:
  feedback: |
    Your server counts go to the nearest whole number, but 50 servers cannot do the work of 50.4. Round up, with
    `math.ceil`.
  edits: |
    - import math

    - return math.ceil(load / server_rps)
    + return round(load / server_rps)

scales_rounded_servers:
  feedback: |
    Your read servers are the write servers times `read_ratio`, which multiplies the rounding too. Work out the reads a
    day, divide, and round up last.
  edits: |
    - burst_read_servers=servers(reads_per_day),
    + burst_read_servers=math.ceil(servers(writes_per_day) * read_ratio),

steady_forgets_writes:
  feedback: |
    Your `steady_servers` carries only the reads. The same servers take the writes, so add the two loads.
  edits: |
    - steady_servers=servers(writes_per_second + reads_per_second),
    + steady_servers=servers(reads_per_second),

steady_rounds_twice:
  feedback: |
    Your `steady_servers` rounds the writes and the reads up separately. They share the servers, so add the two loads
    and round up once.
  edits: |
    - steady_servers=servers(writes_per_second + reads_per_second),
    + steady_servers=servers(writes_per_second) + servers(reads_per_second),

thirty_days:
  feedback: |
    Your month has 30 days, so all the traffic is about 3% too high. In this plan a month has 31.
  edits: |
    - DAYS_PER_MONTH = 31
    + DAYS_PER_MONTH = 30

whole_writes:
  feedback: |
    You round the writes a day to a whole number, and the lost fraction spreads to what follows. Divide with `/`, and
    round only the server counts.
  edits: |
    - writes_per_day = links_per_month / DAYS_PER_MONTH
    + writes_per_day = links_per_month // DAYS_PER_MONTH

year_of_365_days:
  feedback: |
    Your storage counts 365 days of writes a year. Here a year is 12 months of 31 days, so multiply the links a month by
    12.
  edits: |
    - MONTHS_PER_YEAR = 12

    - links = links_per_month * MONTHS_PER_YEAR * years
    + links = writes_per_day * 365 * years

tiny_load_has_no_server:
  feedback: |
    A very small load gets no server at all, as when a fixed allowance is taken off before rounding up. Any load above 0
    needs one.
  edits: |
    - return math.ceil(load / server_rps)
    + return math.ceil(load / server_rps - 1e-9)

multiplies_by_a_reciprocal:
  feedback: |
    Some exact fits get an extra server. A float cannot hold `1 / server_rps` exactly, so the product can land a hair
    above the whole number. Divide once, at the end.
  edits: |
    - return math.ceil(load / server_rps)
    + return math.ceil(load * (1 / server_rps))

adds_a_server--from_the_second:
  # Truncates, and adds one.
  base: from_the_second.py
  edits: |
    - from math import ceil

    - fleets = [ceil(load / rps) for load in (rate * (1 + ratio), daily, daily * ratio)]
    + fleets = [int(load // rps) + 1 for load in (rate * (1 + ratio), daily, daily * ratio)]

binary_terabytes--from_the_second:
  # Divides by a shifted bit.
  base: from_the_second.py
  edits: |
    - terabytes = daily * 372 * years * size * 1e-12
    + terabytes = daily * 372 * years * size / (1 << 40)

rounds_to_nearest--from_the_second:
  # Adds a half, and truncates.
  base: from_the_second.py
  edits: |
    - from math import ceil

    - fleets = [ceil(load / rps) for load in (rate * (1 + ratio), daily, daily * ratio)]
    + fleets = [int(load / rps + 0.5) for load in (rate * (1 + ratio), daily, daily * ratio)]

thirty_days--from_the_second:
  # Has 2,592,000 seconds in a month.
  base: from_the_second.py
  edits: |
    - rate = links / (31 * 24 * 3600)
    + rate = links / 2_592_000
    = daily = rate * 3600 * 24
    - terabytes = daily * 372 * years * size * 1e-12
    + terabytes = daily * 360 * years * size * 1e-12

year_of_365_days--from_the_second:
  # Stores the writes of each second of a calendar year.
  base: from_the_second.py
  edits: |
    - terabytes = daily * 372 * years * size * 1e-12
    + terabytes = rate * 31_536_000 * years * size * 1e-12

tidies_the_ratio:
  feedback: |
    You round an argument before you use it. A small ratio loses most of its digits that way, and every field that is
    built on it is off. Compute with the arguments as they are, and round only the server counts.
  edits: |
    - reads_per_day = writes_per_day * read_ratio
    + reads_per_day = writes_per_day * round(read_ratio, 10)

scales_the_servers:
  feedback: |
    You divide by `server_rps` before the load is complete. That quotient is seldom exact in floats, so multiplying it
    can push an exact fit just over. Add up the load first, and divide last.
  edits: |
    - steady_servers=servers(writes_per_second + reads_per_second),
    + steady_servers=math.ceil(writes_per_second / server_rps * (read_ratio + 1)),
