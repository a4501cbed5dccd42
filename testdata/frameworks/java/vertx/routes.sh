mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory=lib >&2
javac -cp 'lib/*' -d classes src/main/java/depot/*.java >&2
java -cp 'lib/*:classes' depot.Main
