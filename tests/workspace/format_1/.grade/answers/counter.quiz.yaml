format: 1
purpose: Capping how many requests get through
