//! Decodes bytes to text with `\n` line ends.

/// Decodes UTF-8, or UTF-16 that has a byte order mark. For other bytes, the error says what is wrong.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    match encoding_rs::UTF_8.decode(bytes) {
        (text, _, false) if !text.contains('\0') => {
            Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
        }
        _ => Err("it is not text in UTF-8; save it as that".to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn unicode_gives_the_same_text_however_it_is_saved() {
        let saved = "\u{feff}# “Café”\r\nok\r";
        let little = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [saved.as_bytes().to_vec(), little, big] {
            assert_eq!(decode(&bytes).as_deref(), Ok("# “Café”\nok\n"), "{bytes:?}");
        }
    }

    #[test]
    fn other_bytes_are_refused_and_not_guessed_at() {
        for bytes in [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], b"Caf\xe9", b"o\0k\0"] {
            assert!(decode(bytes).is_err_and(|why| why.contains("UTF-8")), "{bytes:?}");
        }
    }
}
