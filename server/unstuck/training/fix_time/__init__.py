"""Training and measuring the models that predict how long an error will take to fix."""
