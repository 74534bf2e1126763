package referee;

import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The random settings of one case in a recording. Each is printed as it is drawn. */
final class Draw {
  final Configuration conf = new YarnConfiguration();
  final SplittableRandom random;

  Draw(long seed) {
    random = new SplittableRandom(seed);
    System.out.println("case " + seed);
  }

  boolean chance(double probability) {
    return random.nextDouble() < probability;
  }

  Object pick(Object... options) {
    return options[random.nextInt(options.length)];
  }

  String list(int length, Object... options) {
    return Stream.generate(() -> pick(options).toString()).limit(length).collect(Collectors.joining(","));
  }

  void maybe(double probability, String key, Object... options) {
    if (chance(probability)) {
      conf.set(key, pick(options).toString());
      System.out.println("set " + key + " " + conf.get(key));
    }
  }
}
