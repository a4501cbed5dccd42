//! The standard ports of the protocols that agents speak.

use std::fmt;

/// A port that agents send to unless told otherwise. Each open port answers every protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[expect(missing_docs, reason = "each is named for its protocol")]
pub enum Port {
    OtlpHttp,
    OtlpGrpc,
    Zipkin,
    SkywalkingGrpc,
    SkywalkingHttp,
}

impl Port {
    /// All of them.
    pub const ALL: [Self; 5] =
        [Self::OtlpHttp, Self::OtlpGrpc, Self::Zipkin, Self::SkywalkingGrpc, Self::SkywalkingHttp];

    /// Its name in options.
    pub fn name(self) -> &'static str {
        match self {
            Self::OtlpHttp => "otlp-http",
            Self::OtlpGrpc => "otlp-grpc",
            Self::Zipkin => "zipkin",
            Self::SkywalkingGrpc => "skywalking-grpc",
            Self::SkywalkingHttp => "skywalking-http",
        }
    }

    pub(crate) fn standard(self) -> u16 {
        match self {
            Self::OtlpHttp => 4318,
            Self::OtlpGrpc => 4317,
            Self::Zipkin => 9411,
            Self::SkywalkingGrpc => 11800,
            Self::SkywalkingHttp => 12800,
        }
    }
}

impl fmt::Display for Port {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
