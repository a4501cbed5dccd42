package shop.warehouse;

import io.grpc.stub.StreamObserver;
import shop.contracts.HandlerLog;
import shop.contracts.grpc.StockGrpc;
import shop.contracts.grpc.StockReply;
import shop.contracts.grpc.StockRequest;

class StockService extends StockGrpc.StockImplBase {
  @Override
  public void count(StockRequest request, StreamObserver<StockReply> reply) {
    HandlerLog.ran("GRPC shop.v1.Stock/Count", request.getBuyer());
    answer(reply, 12);
  }

  @Override
  public void reserve(StockRequest request, StreamObserver<StockReply> reply) {
    HandlerLog.ran("GRPC shop.v1.Stock/Reserve", request.getBuyer());
    answer(reply, 1);
  }

  @Override
  public void release(StockRequest request, StreamObserver<StockReply> reply) {
    HandlerLog.ran("GRPC shop.v1.Stock/Release", request.getBuyer());
    answer(reply, 0);
  }

  private static void answer(StreamObserver<StockReply> reply, int units) {
    reply.onNext(StockReply.newBuilder().setUnits(units).build());
    reply.onCompleted();
  }
}
