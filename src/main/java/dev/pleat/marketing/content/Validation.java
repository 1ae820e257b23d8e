package dev.pleat.marketing.content;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;

/**
 * What came of rendering a template for everyone that it would reach.
 *
 * @param failures a few of them, each with its customer
 * @param blanks for each thing that the template prints, how many people would see nothing there
 * @param smsParts how many people would get each number of parts
 * @param unvouched links and discount codes that came from neither the user, the brand nor the
 *     shop's data
 * @param skippedWithout how many people would get nothing, for want of a cart, an order or an event
 * @param shownToNobody the opening tags of blocks whose condition nobody meets
 * @param unavailable the products that it looks up, which are sold out or not published
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record Validation(
    String template,
    long rendered,
    long failed,
    List<String> failures,
    Map<String, Long> blanks,
    Map<Integer, Long> smsParts,
    List<String> unvouched,
    Map<String, Long> skippedWithout,
    List<String> shownToNobody,
    List<String> unavailable) {}
