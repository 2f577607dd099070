//! The mean of a sample, and how far it can be trusted.

pub(super) struct Mean {
    pub value: f64,
    /// The standard error.
    pub error: f64,
}

impl Mean {
    /// The mean of `values` and its standard error. The mean is 0 if there are no values, and the error is 0
    /// if there are fewer than two.
    pub fn from_values(values: &[f64]) -> Self {
        let count = values.len() as f64;
        let value = values.iter().sum::<f64>() / count.max(1.0);
        let squares: f64 = values.iter().map(|each| (each - value).powi(2)).sum();
        Self { value, error: (squares / (count * (count - 1.0)).max(1.0)).sqrt() }
    }
}
