"""Tables, to Altair charts. Users' text goes into values and titles, never into the names of fields."""
