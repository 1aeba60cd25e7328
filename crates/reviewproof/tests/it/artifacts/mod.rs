//! Review artifacts: the six commands, `derive` and `gate`.

mod calls;
mod cases;
mod derive;
mod evidence;
mod gate;
mod payload;
mod property;
mod review;
mod scope;
mod standalone;
mod summary;
pub(crate) mod targeted;
