mvn -q -B kotlin:compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory=lib >&2
java -cp 'lib/*:target/classes' library.MainKt
