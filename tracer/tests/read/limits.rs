use super::*;

fn refusal(bytes: &[u8]) -> String {
    read_folder(&[("t", bytes)], &ReadOptions::default()).remove(0)
}

#[test]
fn deep_nesting_is_refused() {
    let text = format!("{{\"spanID\":\"1\",\"tags\":{}", "[".repeat(100_000));
    assert_eq!(
        refusal(text.as_bytes()),
        "traces-over-limit: t is past a limit: the record at line 1 (byte 21) nests 128 levels deep"
    );
}

#[test]
fn a_bomb_is_refused() {
    let mebibyte = zstd::encode_all(&*vec![b'0'; 1 << 20], 1).unwrap();
    assert_eq!(
        refusal(&mebibyte.repeat(1000)),
        "traces-over-limit: t is past a limit: it unpacks to more than 500 times its size"
    );
    let nested = (0..5).fold(b"{}".to_vec(), |bytes, _| zstd::encode_all(&*bytes, 1).unwrap());
    assert!(refusal(&nested).ends_with("it is packed in more than 4 layers"));
}

#[test]
fn damaged_packing_is_named() {
    let error =
        refusal(b"\x28\xb5\x2f\xfd\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff");
    assert!(error.starts_with("broken-traces: t is damaged: not valid zstd"), "{error}");
}
