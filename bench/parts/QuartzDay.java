import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Date;
import java.util.List;
import java.util.TimeZone;
import java.util.stream.Collectors;
import org.quartz.CronExpression;

/**
 * The Quartz side of schedule.ts. Arguments: zone, from, to, rounds; crontabs on standard input.
 * Prints each round's milliseconds, firings and sum of seconds.
 */
public class QuartzDay {
  public static void main(String[] args) throws Exception {
    TimeZone zone = TimeZone.getTimeZone(args[0]);
    long from = Long.parseLong(args[1]);
    long to = Long.parseLong(args[2]);
    List<String> crontabs =
        new BufferedReader(new InputStreamReader(System.in)).lines().collect(Collectors.toList());
    for (int round = Integer.parseInt(args[3]); round > 0; round--) {
      long started = System.nanoTime();
      long count = 0;
      long sum = 0;
      for (String crontab : crontabs) {
        CronExpression cron = new CronExpression(crontab);
        cron.setTimeZone(zone);
        Date time = new Date(from - 1000);
        while ((time = cron.getNextValidTimeAfter(time)) != null && time.getTime() < to) {
          count++;
          sum += (time.getTime() - from) / 1000;
        }
      }
      System.out.println((System.nanoTime() - started) / 1e6 + " " + count + " " + sum);
    }
  }
}
