//! Places and matrices, from tables, TSPLIB files and the library, in every variant.

mod cases;
mod expected;
mod huge;
mod layouts;
mod library;
mod names;
mod properties;
mod repeats;
mod revisit;
mod runs;
mod tables;
mod tsplib_forms;
