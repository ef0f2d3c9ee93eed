//! `sites.csv`.
