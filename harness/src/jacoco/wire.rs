//! JaCoCo's stream of blocks, which is both its TCP protocol and its `.exec` file.
//!
//! The layout is that of `ExecutionDataWriter`, `RemoteControlWriter` and `CompactDataOutput` in
//! `org.jacoco.core`. Its version has been 0x1007 since JaCoCo 0.7.5.

use std::io::{self, Read};

use super::{Executions, executions::Class};

const HEADER: [u8; 5] = [0x01, 0xC0, 0xC0, 0x10, 0x07];
const SESSION: u8 = 0x10;
const CLASS: u8 = 0x11;
const DONE: u8 = 0x20;
const DUMP: u8 = 0x40;

/// One JVM's counters since they were last reset.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Session {
    pub(super) id: Vec<u8>,
    /// When they began, which a reset moves.
    pub(super) start: u64,
}

pub(super) fn dump_request(reset: bool) -> Vec<u8> {
    [&HEADER[..], &[DUMP, 1, reset.into()]].concat()
}

/// Reads an agent's answer up to its confirmation. Anything less is an error.
pub(super) fn read_dump(input: &mut impl Read) -> io::Result<(Session, Executions)> {
    match array::<5>(input)? {
        HEADER => {}
        [0x01, 0xC0, 0xC0, high, low] => {
            return Err(invalid(format!("its format, 0x{high:02x}{low:02x}, is not 0x1007")));
        }
        _ => return Err(invalid("what answers is not a JaCoCo agent".into())),
    }
    let (mut session, mut executions) = (Session::default(), Executions::default());
    loop {
        match array(input)? {
            [SESSION] => {
                session = Session { id: text(input)?, start: u64::from_be_bytes(array(input)?) };
                let _time_of_dump = array::<8>(input)?;
            }
            [CLASS] => {
                let id = u64::from_be_bytes(array(input)?);
                let class = Class { id, name: text(input)?, probes: varint(input)? };
                let hit = bytes(input, class.probes.div_ceil(8))?;
                executions.add(class, &hit);
            }
            [DONE] => return Ok((session, executions)),
            [other] => return Err(invalid(format!("it sent the unknown block 0x{other:02x}"))),
        }
    }
}

pub(super) fn exec_file(executions: &Executions) -> Vec<u8> {
    let mut file = HEADER.to_vec();
    for (Class { name, id, probes }, hit) in &executions.0 {
        file.push(CLASS);
        file.extend(id.to_be_bytes());
        // It came with a length of 16 bits.
        file.extend(&(name.len() as u64).to_be_bytes()[6..]);
        file.extend(name);
        let mut rest = *probes;
        while rest >= 0x80 {
            file.push(rest.to_le_bytes()[0] | 0x80);
            rest >>= 7;
        }
        file.push(rest.to_le_bytes()[0]);
        file.extend(hit);
    }
    file
}

fn array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut array = [0; N];
    input.read_exact(&mut array).map(|()| array)
}

/// Takes memory only as the bytes come, whatever `length` claims.
fn bytes(input: &mut impl Read, length: u32) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = input.take(length.into()).read_to_end(&mut bytes)?;
    if read < length as usize { Err(io::ErrorKind::UnexpectedEof.into()) } else { Ok(bytes) }
}

fn text(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let length = u16::from_be_bytes(array(input)?);
    bytes(input, length.into())
}

fn varint(input: &mut impl Read) -> io::Result<u32> {
    let mut value = 0;
    for shift in (0..32).step_by(7) {
        let [byte] = array(input)?;
        value |= u32::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Ok(value);
        }
    }
    Err(invalid("it sent a number of more than 32 bits".into()))
}

fn invalid(cause: String) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The class `A` with id 7, and 130 probes of which the first and the last were hit.
    fn class() -> Vec<u8> {
        [&[CLASS, 0, 0, 0, 0, 0, 0, 0, 7, 0, 1, b'A', 0x82, 0x01, 1][..], &[0; 15], &[2]].concat()
    }

    #[test]
    fn a_dump_is_written_as_it_came() {
        let answer = [&HEADER[..], &class(), &[DONE]].concat();
        let (_, executions) = read_dump(&mut &answer[..]).unwrap();
        assert_eq!(executions.0.keys().next().unwrap().probes, 130);
        assert_eq!(exec_file(&executions), answer[..answer.len() - 1]);
    }

    #[test]
    fn an_answer_that_is_cut_short_anywhere_is_refused() {
        let answer = [&HEADER[..], &class()].concat();
        assert!((0..=answer.len()).all(|end| read_dump(&mut &answer[..end]).is_err()));
        let error = read_dump(&mut &b"HTTP/1.1 400"[..]).unwrap_err();
        assert_eq!(error.to_string(), "what answers is not a JaCoCo agent");
    }
}
