package kiosk;

import io.micrometer.common.KeyValue;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationFilter;
import io.micrometer.observation.transport.ReceiverContext;
import org.springframework.stereotype.Component;

@Component
class TestIds implements ObservationFilter {
  @Override
  public Observation.Context map(Observation.Context context) {
    String agent = context instanceof ReceiverContext<?> request ? userAgent(request) : null;
    return agent == null
        ? context
        : context.addHighCardinalityKeyValue(KeyValue.of("user_agent.original", agent));
  }

  private static <T> String userAgent(ReceiverContext<T> request) {
    return request.getGetter().get(request.getCarrier(), "User-Agent");
  }
}
