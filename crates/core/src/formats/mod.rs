//! Reading text, boards and CSV tables as people save them.

pub mod board;
pub mod cells;
mod csplib;
pub mod grid;
mod layouts;
pub mod records;
pub mod regions;
mod settings;
pub mod style;
pub mod text;
