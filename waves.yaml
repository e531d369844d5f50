ignore: [/test, /schemas, /build]
