//! Follows the quotes and brackets of a JSON value, 64 bytes at a time. One thread scans all input,
//! so this is what a large file's reading waits for.

use wide::u8x16;

/// How deep arrays and objects may nest in one value.
pub(crate) const MAX_DEPTH: u64 = 128;

/// A set of places in a block is a `u64`, with a bit for each byte.
const BLOCK: usize = 64;

/// The length of the string, object or array with which `json` begins, if it ends.
pub(crate) fn container_length(json: &[u8]) -> Option<usize> {
    let mut nesting = Nesting::new(*json.first().filter(|first| b"\"{[".contains(first))?);
    nesting.end_in(json).filter(|_| !nesting.is_too_deep())
}

/// How deep a scan is inside a string, an object or an array.
pub(crate) struct Nesting {
    is_string: bool,
    depth: u64,
    quoted: bool,
    escaped: bool,
}

impl Nesting {
    /// Before a value that begins with `first`.
    pub(crate) fn new(first: u8) -> Self {
        Self { is_string: first == b'"', depth: 0, quoted: false, escaped: false }
    }

    pub(crate) fn is_too_deep(&self) -> bool {
        self.depth == MAX_DEPTH
    }

    /// How many of `bytes` complete the value or take it to the greatest depth, if they do.
    pub(crate) fn end_in(&mut self, bytes: &[u8]) -> Option<usize> {
        let (blocks, rest) = bytes.as_chunks();
        for (index, block) in blocks.iter().enumerate() {
            if let Some(end) = self.end_in_block(block, BLOCK) {
                return Some(index * BLOCK + end);
            }
        }
        let mut padded = [b' '; BLOCK];
        padded[..rest.len()].copy_from_slice(rest);
        self.end_in_block(&padded, rest.len()).map(|end| blocks.len() * BLOCK + end)
    }

    #[inline(always)]
    #[expect(clippy::inline_always, reason = "the state of the scan then stays in registers")]
    fn end_in_block(&mut self, block: &[u8; BLOCK], length: usize) -> Option<usize> {
        let marks = places(block, 0, b'"') & !self.escapes(block, length);
        // Each bit becomes the parity of the quotes up to it.
        let quoted = [1, 2, 4, 8, 16, 32]
            .iter()
            .fold(marks ^ u64::from(self.quoted), |bits, shift| bits ^ (bits << shift));
        self.quoted = quoted >> (BLOCK - 1) == 1;
        let (opening, closing) = if self.is_string {
            (marks & quoted, marks & !quoted)
        } else {
            // Brackets differ from braces in this bit alone.
            (places(block, 0x20, b'{') & !quoted, places(block, 0x20, b'}') & !quoted)
        };
        each(opening | closing).find_map(|place| {
            self.depth = self.depth + 2 * (opening >> place & 1) - 1;
            (self.depth == 0 || self.is_too_deep()).then_some(place + 1)
        })
    }

    /// The places that a backslash escapes.
    #[inline]
    fn escapes(&mut self, block: &[u8; BLOCK], length: usize) -> u64 {
        let mut escaped = u64::from(self.escaped);
        self.escaped &= length == 0;
        for place in each(places(block, 0, b'\\')) {
            if escaped >> place & 1 == 0 {
                escaped |= 2 << place;
                self.escaped = place + 1 == length;
            }
        }
        escaped
    }
}

/// The places of the bytes that equal `wanted` once the bits of `ignored` are set.
#[inline]
fn places(block: &[u8; BLOCK], ignored: u8, wanted: u8) -> u64 {
    block.as_chunks().0.iter().rev().fold(0, |later, &bytes| {
        let equal =
            (u8x16::from_array(bytes) | u8x16::splat(ignored)).simd_eq(u8x16::splat(wanted));
        later << 16 | u64::from(equal.to_bitmask())
    })
}

#[inline]
fn each(mut places: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let first = places.trailing_zeros() as usize;
        places &= places.checked_sub(1)?;
        Some(first)
    })
}
