package dev.minilake.connect.internal.service;

import dev.minilake.connect.internal.frame.Decoder;
import dev.minilake.connect.internal.frame.InputFiles;
import dev.minilake.connect.internal.frame.Plans;
import dev.minilake.connect.internal.session.ClientSession;
import dev.minilake.connect.internal.value.ProtoTypes;
import dev.minilake.connect.proto.Base;
import dev.minilake.connect.proto.Base.AnalyzePlanRequest;
import dev.minilake.connect.proto.Base.AnalyzePlanResponse;
import dev.minilake.connect.proto.Common;
import dev.minilake.connect.proto.Relations;
import dev.minilake.internal.base.error.SqlError;
import dev.minilake.internal.sql.analyzer.AnalyzedFrame;
import dev.minilake.internal.sql.parser.SqlParser;
import dev.minilake.internal.statement.explain.Explanations;
import dev.minilake.internal.statement.stream.plan.StreamSteps;
import dev.minilake.sql.DataType;
import java.util.List;

/** The AnalyzePlan call, which asks about a DataFrame without running it. */
final class Analyses {
    private static final String SPARK_VERSION = "4.1.2";

    private static final Common.StorageLevel NOT_STORED =
            Common.StorageLevel.newBuilder().setReplication(1).build();

    private final ClientSession session;

    Analyses(ClientSession session) {
        this.session = session;
    }

    AnalyzePlanResponse.Builder answer(AnalyzePlanRequest request) {
        AnalyzePlanResponse.Builder response = AnalyzePlanResponse.newBuilder();
        return switch (request.getAnalyzeCase()) {
            case SCHEMA -> {
                AnalyzedFrame frame = analyze(request.getSchema().getPlan());
                yield response.setSchema(AnalyzePlanResponse.Schema.newBuilder()
                        .setSchema(ProtoTypes.write(DataType.struct(frame.columns()))));
            }
            case EXPLAIN ->
                response.setExplain(AnalyzePlanResponse.Explain.newBuilder()
                        .setExplainString(explain(
                                request.getExplain().getPlan(),
                                request.getExplain().getExplainMode().name().replace("EXPLAIN_MODE_", ""))));
            case TREE_STRING ->
                response.setTreeString(AnalyzePlanResponse.TreeString.newBuilder()
                        .setTreeString(SchemaText.tree(
                                analyze(request.getTreeString().getPlan()).columns(),
                                request.getTreeString().getLevel())));
            case JSON_TO_DDL ->
                response.setJsonToDdl(AnalyzePlanResponse.JsonToDDL.newBuilder()
                        .setDdlString(SchemaText.ddl(
                                ProtoTypes.parse(request.getJsonToDdl().getJsonString()))));
            case IS_LOCAL ->
                response.setIsLocal(AnalyzePlanResponse.IsLocal.newBuilder()
                        .setIsLocal(request.getIsLocal().getPlan().getRoot().hasLocalRelation()));
            case IS_STREAMING ->
                response.setIsStreaming(AnalyzePlanResponse.IsStreaming.newBuilder()
                        .setIsStreaming(StreamSteps.isStreaming(
                                analyze(request.getIsStreaming().getPlan()))));
            case SAME_SEMANTICS ->
                response.setSameSemantics(AnalyzePlanResponse.SameSemantics.newBuilder()
                        .setResult(meaning(request.getSameSemantics().getTargetPlan())
                                .equals(meaning(request.getSameSemantics().getOtherPlan()))));
            case SEMANTIC_HASH ->
                response.setSemanticHash(AnalyzePlanResponse.SemanticHash.newBuilder()
                        .setResult(meaning(request.getSemanticHash().getPlan()).hashCode()));
            case PERSIST -> {
                Relations.Relation plan = request.getPersist().getRelation();
                session.statements().inspect(context -> new Decoder(context, session, null).planOnly(plan));
                session.held()
                        .cache(
                                plan.getCommon().getPlanId(),
                                request.getPersist().hasStorageLevel()
                                        ? request.getPersist().getStorageLevel()
                                        : NOT_STORED.toBuilder()
                                                .setUseDisk(true)
                                                .setUseMemory(true)
                                                .setDeserialized(true)
                                                .build());
                yield response.setPersist(AnalyzePlanResponse.Persist.getDefaultInstance());
            }
            case UNPERSIST -> {
                session.held()
                        .remove(request.getUnpersist().getRelation().getCommon().getPlanId());
                yield response.setUnpersist(AnalyzePlanResponse.Unpersist.getDefaultInstance());
            }
            case GET_STORAGE_LEVEL ->
                response.setGetStorageLevel(AnalyzePlanResponse.GetStorageLevel.newBuilder()
                        .setStorageLevel(session.held()
                                .level(request.getGetStorageLevel()
                                        .getRelation()
                                        .getCommon()
                                        .getPlanId())
                                .orElse(NOT_STORED)));
            case INPUT_FILES ->
                response.setInputFiles(AnalyzePlanResponse.InputFiles.newBuilder()
                        .addAllFiles(session.statements()
                                .inspect(context -> InputFiles.of(
                                        new Decoder(context, session, null),
                                        request.getInputFiles().getPlan().getRoot()))));
            case SPARK_VERSION ->
                response.setSparkVersion(
                        AnalyzePlanResponse.SparkVersion.newBuilder().setVersion(SPARK_VERSION));
            case DDL_PARSE ->
                response.setDdlParse(AnalyzePlanResponse.DDLParse.newBuilder()
                        .setParsed(ProtoTypes.write(
                                SqlParser.schema(request.getDdlParse().getDdlString()))));
            default -> throw SqlError.unsupported("the question " + request.getAnalyzeCase() + " about a DataFrame");
        };
    }

    private String explain(Base.Plan plan, String mode) {
        return session.statements()
                .inspect(context ->
                        Explanations.of(context, new Decoder(context, session, null).query(plan.getRoot()), mode));
    }

    /** The plan, which has no names, and the rows and files that it does not show. */
    private List<Object> meaning(Base.Plan plan) {
        return List.of(
                session.statements()
                        .inspect(context -> Explanations.analyzed(
                                context, new Decoder(context, session, null).query(plan.getRoot()))),
                Plans.steps(plan.getRoot()).stream()
                        .filter(step -> Plans.inputs(step).isEmpty())
                        .map(leaf -> leaf.toBuilder().clearCommon().build().toByteString())
                        .toList());
    }

    private AnalyzedFrame analyze(Base.Plan plan) {
        return session.statements().inspect(context -> new Decoder(context, session, null).analyze(plan.getRoot()));
    }
}
