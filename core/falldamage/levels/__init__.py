"""Level files, and the ledges in them: `formats.read_level`, then `survey.survey`, then `pricing.price`."""
