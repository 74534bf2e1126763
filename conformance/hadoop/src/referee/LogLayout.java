package referee;

import org.apache.log4j.SimpleLayout;
import org.apache.log4j.spi.LoggingEvent;

/** Stamps Hadoop's log lines with virtual milliseconds. */
public final class LogLayout extends SimpleLayout {
  @Override
  public String format(LoggingEvent event) {
    String logger = event.getLoggerName();
    return Clock.now + " " + logger.substring(logger.lastIndexOf('.') + 1) + " " + super.format(event);
  }
}
