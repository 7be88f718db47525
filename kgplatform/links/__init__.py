"""Link predictors: their training and evaluation."""
