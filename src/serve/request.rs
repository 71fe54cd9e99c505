//! Answers one request: a function code and its data.

use modbus_core::{Exception, Request};

use super::image::Image;
use super::map::TABLE_SIZE;
use crate::value::ModbusTable;

const MAX_BITS_READ: usize = 2000;
const MAX_REGISTERS_READ: usize = 125;
const MAX_BITS_WRITTEN: usize = 1968;
const MAX_REGISTERS_WRITTEN: usize = 123;
/// A function code, an address, and a count or a value. The reply to a write is these again.
const HEAD: usize = 5;
const EXCEPTION_FLAG: u8 = 0x80;

/// `request` is not empty.
pub fn answer(request: &[u8], image: &Image) -> Vec<u8> {
    carry_out(request, image).unwrap_or_else(|exception| vec![request[0] | EXCEPTION_FLAG, exception as u8])
}

fn carry_out(request: &[u8], image: &Image) -> Result<Vec<u8>, Exception> {
    check_form(request)?;
    let within = |start: u16, count: usize| match usize::from(start) + count {
        ..=TABLE_SIZE => Ok(usize::from(start)),
        _ => Err(Exception::IllegalDataAddress),
    };
    let read = |table, start, count: u16, pack: fn(&[u16]) -> Vec<u8>| {
        let data = pack(&image.read(table, within(start, count.into())?, count.into()));
        Ok([&[request[0], data.len() as u8], &data[..]].concat())
    };
    let write = |table, start, words: Vec<u16>| {
        image.write(table, within(start, words.len())?, &words).map(|()| request[..HEAD].to_vec())
    };
    match Request::try_from(request).map_err(|_| Exception::IllegalDataValue)? {
        Request::ReadCoils(start, count) => read(ModbusTable::Coil, start, count, pack_bits),
        Request::ReadDiscreteInputs(start, count) => read(ModbusTable::Discrete, start, count, pack_bits),
        Request::ReadHoldingRegisters(start, count) => read(ModbusTable::Holding, start, count, pack_registers),
        Request::ReadInputRegisters(start, count) => read(ModbusTable::Input, start, count, pack_registers),
        Request::WriteSingleCoil(start, bit) => write(ModbusTable::Coil, start, vec![bit.into()]),
        Request::WriteSingleRegister(start, word) => write(ModbusTable::Holding, start, vec![word]),
        Request::WriteMultipleCoils(start, bits) => {
            write(ModbusTable::Coil, start, bits.into_iter().map(u16::from).collect())
        }
        Request::WriteMultipleRegisters(start, words) => {
            write(ModbusTable::Holding, start, words.into_iter().collect())
        }
        _ => Err(Exception::IllegalFunction),
    }
}

/// The function, the count and the length, which `modbus-core` takes on trust.
fn check_form(request: &[u8]) -> Result<(), Exception> {
    let count = request.get(3..HEAD).map_or(0, |count| usize::from(u16::from_be_bytes([count[0], count[1]])));
    let is_head = request.len() == HEAD;
    let has_data = |bytes: usize| request.len() == HEAD + 1 + bytes && usize::from(request[HEAD]) == bytes;
    let is_sound = match request[0] {
        1 | 2 => is_head && (1..=MAX_BITS_READ).contains(&count),
        3 | 4 => is_head && (1..=MAX_REGISTERS_READ).contains(&count),
        5 | 6 => is_head,
        15 => has_data(count.div_ceil(8)) && (1..=MAX_BITS_WRITTEN).contains(&count),
        16 => has_data(2 * count) && (1..=MAX_REGISTERS_WRITTEN).contains(&count),
        _ => return Err(Exception::IllegalFunction),
    };
    if is_sound { Ok(()) } else { Err(Exception::IllegalDataValue) }
}

fn pack_bits(bits: &[u16]) -> Vec<u8> {
    bits.chunks(8).map(|byte| byte.iter().rev().fold(0, |packed, &bit| packed << 1 | bit as u8)).collect()
}

fn pack_registers(words: &[u16]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_be_bytes()).collect()
}
