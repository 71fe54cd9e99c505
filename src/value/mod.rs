//! Types, values, and what each operation means.

mod address;
mod column;
mod constant;
mod enums;
mod function;
mod lane;
pub mod literal;
mod op;
mod reduction;
mod scalar;
mod shape;
mod subscripts;
mod types;

pub use address::{Address, AddressBook, ModbusTable};
pub use column::Column;
pub use constant::{Constant, Scalar};
pub use enums::EnumType;
pub use function::Function;
pub use lane::{Bits, Lane, Repr};
pub use op::{Op, OpVisitor};
pub use reduction::Reduction;
pub use scalar::Value;
pub use shape::Shape;
pub use subscripts::{SplitPath, Subscripts};
pub use types::Type;

/// The form in which names are compared, since the language ignores letter case.
pub fn fold_case(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        // By way of upper case, so that both Greek sigmas, and ß and SS, compare equal.
        name.to_uppercase().to_lowercase()
    }
}
