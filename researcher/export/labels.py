"""The few fixed words inside a report, in the report's language. Other languages get the English ones."""

from typing import NamedTuple


class Labels(NamedTuple):
    answer: str
    summary: str
    still_unknown: str
    sources: str
    sources_say: str
    not_found: str
    reading: str  # Marks an assessment.
    another_source: str
    no_page_mentions: str
    undated: str  # In a timeline, for a date.


class PageLabels(NamedTuple):
    """Those that only the HTML page needs."""

    report: str
    contents: str
    note: str
    source: str
    open_quote: str
    cited_in: str
    close: str
    trail: str
    reading_means: str
    sources_cited: str
    pages_read: str
    model: str


_LABELS = {
    "en": """Answer|Summary|Still unknown|Sources|What the sources say|not found|assessment|Another source says:
        |No page that was read mentions|Undated""",
    "ar": """الإجابة|الملخص|ما لم يُعرف بعد|المصادر|ما تقوله المصادر|لم يُعثر عليه|تقدير|يقول مصدر آخر:
        |لا تذكر أي صفحة تمت قراءتها|بلا تاريخ""",
    "de": """Antwort|Zusammenfassung|Noch offen|Quellen|Was die Quellen sagen|nicht gefunden|Einschätzung
        |Eine andere Quelle sagt:|Keine gelesene Seite erwähnt|Ohne Datum""",
    "es": """Respuesta|Resumen|Aún sin respuesta|Fuentes|Lo que dicen las fuentes|no encontrado|valoración
        |Otra fuente dice:|Ninguna página leída menciona|Sin fecha""",
    "fr": """Réponse|Résumé|Encore inconnu|Sources|Ce que disent les sources|non trouvé|interprétation
        |Une autre source indique :|Aucune page lue ne mentionne|Sans date""",
    "it": """Risposta|Sintesi|Ancora ignoto|Fonti|Cosa dicono le fonti|non trovato|valutazione|Un'altra fonte dice:
        |Nessuna pagina letta menziona|Senza data""",
    "ja": """回答|要約|未解明の点|出典|出典の記述|記載なし|解釈|別の出典では：|読んだページに記載がありません：
        |日付不明""",
    "nl": """Antwoord|Samenvatting|Nog onbekend|Bronnen|Wat de bronnen zeggen|niet gevonden|inschatting
        |Een andere bron zegt:|Geen gelezen pagina noemt|Zonder datum""",
    "pl": """Odpowiedź|Podsumowanie|Nadal nie wiadomo|Źródła|Co mówią źródła|nie znaleziono|ocena|Inne źródło podaje:
        |Żadna przeczytana strona nie wspomina o:|Bez daty""",
    "pt": """Resposta|Resumo|Ainda sem resposta|Fontes|O que dizem as fontes|não encontrado|avaliação|Outra fonte diz:
        |Nenhuma página lida menciona|Sem data""",
    "ru": """Ответ|Резюме|Остаётся неизвестным|Источники|Что говорят источники|не найдено|оценка
        |Другой источник сообщает:|Ни одна из прочитанных страниц не упоминает:|Без даты""",
    "zh": """回答|摘要|尚不清楚|来源|来源原文|未找到|推断|另一来源称：|所读页面均未提及：|日期不详""",
}
_PAGE_LABELS = {
    "en": """Research report|Contents|Note|Source|Open at the quote|Cited in|Close|How this was researched
        |The model's own reading of the findings that it cites, not a source's statement.
        |Sources cited:|Pages read:|Model:""",
    "ar": """تقرير بحثي|المحتويات|ملاحظة|المصدر|فتح عند الاقتباس|ورد في|إغلاق|كيف أُجري البحث
        |قراءة النموذج الخاصة للنتائج التي يستشهد بها، وليست قولًا لأحد المصادر.
        |المصادر المستشهد بها:|الصفحات المقروءة:|النموذج:""",
    "de": """Recherchebericht|Inhalt|Hinweis|Quelle|Beim Zitat öffnen|Zitiert in|Schließen|So wurde recherchiert
        |Die eigene Deutung der zitierten Befunde durch das Modell, keine Aussage einer Quelle.
        |Zitierte Quellen:|Gelesene Seiten:|Modell:""",
    "es": """Informe de investigación|Índice|Nota|Fuente|Abrir en la cita|Citado en|Cerrar|Cómo se investigó
        |La lectura que hace el modelo de los hallazgos que cita, no una afirmación de una fuente.
        |Fuentes citadas:|Páginas leídas:|Modelo:""",
    "fr": """Rapport de recherche|Sommaire|Remarque|Source|Ouvrir à la citation|Cité dans|Fermer
        |Déroulement de la recherche
        |La lecture que le modèle fait des résultats cités, et non l'affirmation d'une source.
        |Sources citées :|Pages lues :|Modèle :""",
    "it": """Rapporto di ricerca|Indice|Nota|Fonte|Apri alla citazione|Citato in|Chiudi|Come si è svolta la ricerca
        |La lettura che il modello dà dei risultati citati, non l'affermazione di una fonte.
        |Fonti citate:|Pagine lette:|Modello:""",
    "ja": """調査レポート|目次|注記|出典|引用箇所を開く|引用先|閉じる|調査の経緯
        |引用した内容に対するモデル自身の解釈であり、出典の記述ではありません。
        |引用した出典：|読んだページ：|モデル：""",
    "nl": """Onderzoeksrapport|Inhoud|Let op|Bron|Openen bij het citaat|Geciteerd in|Sluiten|Zo is dit onderzocht
        |De eigen lezing door het model van de geciteerde bevindingen, geen uitspraak van een bron.
        |Geciteerde bronnen:|Gelezen pagina's:|Model:""",
    "pl": """Raport z badania|Spis treści|Uwaga|Źródło|Otwórz przy cytacie|Cytowane w|Zamknij|Przebieg badania
        |Własna interpretacja cytowanych ustaleń przez model, a nie stwierdzenie źródła.
        |Cytowane źródła:|Przeczytane strony:|Model:""",
    "pt": """Relatório de pesquisa|Índice|Nota|Fonte|Abrir na citação|Citado em|Fechar|Como a pesquisa foi feita
        |A leitura que o modelo faz dos resultados que cita, e não uma afirmação de uma fonte.
        |Fontes citadas:|Páginas lidas:|Modelo:""",
    "ru": """Отчёт об исследовании|Содержание|Примечание|Источник|Открыть на цитате|Цитируется в|Закрыть
        |Как проводилось исследование|Собственный вывод модели из приведённых сведений, а не слова источника.
        |Источников:|Прочитано страниц:|Модель:""",
    "zh": """研究报告|目录|注意|来源|打开原文|引用于|关闭|研究过程|模型对所引内容的解读，并非来源的原话。
        |引用来源：|已读页面：|模型：""",
}


def language_of_labels(language: str) -> str:
    return language if language in _LABELS else "en"


def labels_for(language: str) -> Labels:
    return Labels(*map(str.strip, _LABELS[language_of_labels(language)].split("|")))


def page_labels_for(language: str) -> PageLabels:
    return PageLabels(*map(str.strip, _PAGE_LABELS[language_of_labels(language)].split("|")))
