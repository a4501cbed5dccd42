use super::*;

#[test]
fn a_v1_record_of_both_halves_is_the_servers_span() {
    let at = |value, service| json!({ "value": value, "endpoint": { "serviceName": service } });
    let tag =
        |key, value| json!({ "key": key, "value": value, "endpoint": { "serviceName": "web" } });
    let record = json!({
        "traceId": "1", "id": "2", "name": "http:/a/7",
        "annotations": [at("cs", "web"), at("sr", "orders"), at("ss", "orders"), at("cr", "web")],
        "binaryAnnotations": [tag("http.method", "GET"), tag("http.path", "/a/7")],
    });
    assert_eq!(read_text(&json!([record]).to_string()), ["Server orders GET /a/7 web"]);
}
