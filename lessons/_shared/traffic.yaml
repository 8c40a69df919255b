# The named traffic of `grade simulate`. A spell's requests are evenly spaced, unless it is random.
- name: steady
  about: "Steady traffic: 150 a minute, for three minutes."
  spells:
    - {start: 0, end: 180, requests: 450}

- name: burst
  about: "The burst user: 100 in the first 2 s, then 3 a second."
  spells:
    - {start: 0, end: 2, requests: 100}
    - {start: 2, end: 120, requests: 354}

- name: boundary
  about: "The boundary user: 200 in the 2 s around second 60."
  spells:
    - {start: 59, end: 61, requests: 200}

- name: random
  about: "Random traffic: 90 a minute, and two rushes."
  spells:
    - {start: 0, end: 180, requests: 270, random: true}
    - {start: 45, end: 65, requests: 120, random: true}
    - {start: 130, end: 136, requests: 80, random: true}
