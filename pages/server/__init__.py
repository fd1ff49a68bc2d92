"""The server remembers and schedules what all visitors share."""
