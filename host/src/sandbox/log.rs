//! A bot's log. Its last words are always kept, for a forfeit; the rest only for a replay.

use crate::model::limits::{KIB, LOG_BYTES_PER_GAME};

const LAST_WORDS_BYTES: usize = KIB;
const CUT_NOTICE: &[u8] = b"\n(the log is cut here, at its limit for one game)\n";

pub struct Log {
    text: Vec<u8>,
    /// The bytes that may still be kept.
    room: usize,
    last_words: Vec<u8>,
    is_stream: bool,
}

impl Log {
    pub fn new(is_kept: bool) -> Self {
        let room = if is_kept { LOG_BYTES_PER_GAME } else { 0 };
        Self { text: Vec::new(), room, last_words: Vec::new(), is_stream: false }
    }

    /// One message, from `ratrace_v1.log`.
    pub fn add_message(&mut self, bytes: &[u8]) {
        self.keep(bytes.strip_suffix(b"\n").unwrap_or(bytes));
        self.keep(b"\n");
        self.is_stream = false;
        self.last_words.clear();
        self.last_words.extend_from_slice(&bytes[..bytes.len().min(LAST_WORDS_BYTES)]);
    }

    /// Any part of standard error.
    pub fn add_stream(&mut self, bytes: &[u8]) {
        self.keep(bytes);
        self.is_stream = true;
        if self.last_words.len() > 2 * LAST_WORDS_BYTES {
            self.last_words.drain(..LAST_WORDS_BYTES);
        }
        self.last_words.extend_from_slice(&bytes[bytes.len().saturating_sub(LAST_WORDS_BYTES)..]);
    }

    fn keep(&mut self, bytes: &[u8]) {
        if self.room > 0 {
            let kept = bytes.len().min(self.room);
            self.text.extend_from_slice(&bytes[..kept]);
            self.room -= kept;
            if self.room == 0 {
                self.text.extend_from_slice(CUT_NOTICE);
            }
        }
    }

    pub fn take_lines(&mut self) -> Vec<String> {
        String::from_utf8_lossy(&std::mem::take(&mut self.text)).lines().map(String::from).collect()
    }

    /// The last message, or the last line of the stream.
    pub fn last_words(&self) -> String {
        let text = String::from_utf8_lossy(&self.last_words);
        let start = text.trim_end().rfind('\n').filter(|_| self.is_stream).unwrap_or(0);
        text[start..].split_whitespace().collect::<Vec<_>>().join(" ")
    }
}
