mvn -q -B org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies -DoutputDirectory=lib >&2
javac -proc:full -version >/dev/null 2>&1 && processing=-proc:full
javac ${processing:-} -parameters -cp 'lib/*' -d classes src/main/java/desk/*.java >&2
java -cp 'lib/*:classes:src/main/resources' desk.Main
